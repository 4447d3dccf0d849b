module github.com/argmine/argmine

go 1.26.0
