<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{{- define "run"}}<w:r><w:t>{{text .}}</w:t></w:r>{{end}}
{{- define "space"}}<w:r><w:t xml:space="preserve"> </w:t></w:r>{{end}}
{{- define "style"}}<w:pPr><w:pStyle w:val="{{.}}"/></w:pPr>{{end}}
{{- define "label"}}<w:r><w:rPr><w:rStyle w:val="Label"/></w:rPr><w:t>{{.}}:</w:t></w:r>{{template "space"}}{{end}}
{{- define "detail"}}{{template "style" "Detail"}}{{template "label" .}}{{end}}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
<w:p>{{template "style" "Title"}}{{template "run" .Title}}</w:p>
<w:p>{{template "style" "Subtitle"}}{{template "run" .Subtitle}}</w:p>
<w:p>{{template "style" "Heading1"}}{{template "run" "At a glance"}}</w:p>
{{- range .Summary}}
<w:p>{{template "run" .}}</w:p>
{{- end}}
{{- if .Items}}
<w:p>{{template "style" "Heading1"}}{{template "run" "Main claims"}}</w:p>
{{- end}}
{{- range $item := .Items}}
<w:p>{{template "style" "Heading2"}}{{template "run" .Heading}}</w:p>
{{- range .Warnings}}
<w:p>{{template "style" "Warning"}}{{template "run" .}}</w:p>
{{- end}}
<w:p>{{template "style" "Quote"}}{{template "run" .Claim}}</w:p>
<w:p>{{template "detail" "Sentence before"}}{{template "run" or .Before "None: the claim opens the text."}}</w:p>
{{- if .Evidence}}
<w:p><w:pPr><w:pStyle w:val="Detail"/><w:keepNext/></w:pPr>{{template "label" "Evidence"}}</w:p>
{{- else}}
<w:p>{{template "detail" "Evidence"}}{{template "run" "None is linked to this claim."}}</w:p>
{{- end}}
{{- range .Evidence}}
<w:p><w:pPr><w:pStyle w:val="ListBullet"/><w:numPr><w:ilvl w:val="{{.Depth}}"/><w:numId w:val="2"/></w:numPr></w:pPr>
<w:r><w:rPr><w:rStyle w:val="{{if .Attack}}Attack{{else}}Support{{end}}"/></w:rPr><w:t>{{.Label}}:</w:t></w:r>
{{- template "space"}}{{template "run" .Text}}{{with .Note}}{{template "space"}}{{template "run" printf "(%s)" .}}{{end}}</w:p>
{{- end}}
<w:p>{{template "detail" "Source"}}{{template "run" .Source}}
{{- range $i, $link := .Links}}{{template "space"}}{{if $i}}{{template "run" "·"}}{{template "space"}}{{end}}
<w:hyperlink r:id="link{{$item.N}}_{{$i}}"><w:r><w:rPr><w:rStyle w:val="Hyperlink"/></w:rPr><w:t>{{text .Text}}</w:t></w:r></w:hyperlink>
{{- end}}</w:p>
<w:p>{{template "detail" "Matched terms"}}{{template "run" .Terms}}</w:p>
<w:p>{{template "detail" "Review"}}{{template "run" .StateWords}}</w:p>
{{- end}}
<w:p>{{template "style" "Heading1"}}{{template "run" "How this brief was made"}}</w:p>
{{- range .Method}}
<w:p>{{template "style" "Detail"}}{{template "run" .}}</w:p>
{{- end}}
{{- range .Query}}
<w:p>{{template "style" "ListBullet"}}{{template "run" .}}</w:p>
{{- end}}
<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>
<w:pgMar w:top="1134" w:right="1134" w:bottom="1304" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>
</w:body>
</w:document>
