package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// build makes a PDF from the drawing commands of its pages.
func build(pages ...string) []byte {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</R<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>/B<</Type/Font/Subtype/Type1/BaseFont/Times-Bold>>>>"}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font 3 0 R>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	file, index := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%sxref\n0 %d\n%strailer\n<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n", file, len(objects)+1, index, len(file))
}

// draw sets a line, in bold if it starts with "*".
func draw(x, y, size int, text string) string {
	font := "R"
	if rest, bold := strings.CutPrefix(text, "*"); bold {
		font, text = "B", rest
	}
	return fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, y, text)
}

// columns draws two columns row by row, so that the order of drawing is not that of reading.
func columns(y int, left, right string) (content string) {
	sides := [][]string{strings.Split(left, "\n"), strings.Split(right, "\n")}
	for row := range max(len(sides[0]), len(sides[1])) {
		for i, lines := range sides {
			if row < len(lines) {
				content += draw(50+200*i, y-12*row, 10, lines[row])
			}
		}
	}
	return content
}

func read(t *testing.T, data []byte, fullText bool) (doc argument.Document, warnings string, err error) {
	t.Helper()
	in := &record.Input{
		Context: t.Context(), Name: "a.pdf", Options: record.Options{FullText: fullText},
		Yield: func(d argument.Document, _ error) bool { doc = d; return true },
		Warn:  func(message string) { warnings += message },
	}
	err = Read(in, data)
	return doc, warnings, err
}

func TestTwoColumnsReadInOrder(t *testing.T) {
	frame := func(page int) string {
		return draw(50, 780, 10, "Leaf Letters 2020") + draw(240, 30, 10, fmt.Sprint(page))
	}
	data := build(
		frame(1)+draw(50, 740, 18, "*Ferns and the air in offices and schools")+draw(50, 720, 8, "doi: 10.5555/demo.1")+columns(690,
			"*Abstract\nWe put ferns in forty offices and mea-\nsured the air in a year of follow-up. Non-\nsmokers gained most, and at the follow-",
			"up their air was cleaner than before.\nFerns improve the air in offices.\n*1. Introduction\nAir matters to everyone who works."),
		frame(2)+columns(740,
			"*2. Methods\nWe watered the ferns once a week.\n*3. Results\nCarbon dioxide fell in the offices that",
			"had ferns, and humid-\nity rose in all of them.\n*4. Conclusions\nFerns are a cheap way to clean air.\n*References\nMoss A. Ferns. 2019.")+
			draw(50, 680, 8, "Table 1. Carbon dioxide by office"),
	)
	const abstract = "We put ferns in forty offices and measured the air in a year of follow-up. Non-smokers gained most, " +
		"and at the follow-up their air was cleaner than before. Ferns improve the air in offices."
	for fullText, want := range map[bool]string{
		false: abstract,
		true:  abstract + "\n\nCarbon dioxide fell in the offices that had ferns, and humidity rose in all of them.\n\nFerns are a cheap way to clean air.",
	} {
		doc, warnings, err := read(t, data, fullText)
		if err != nil || warnings != "" || doc.Text != want || doc.Title != "Ferns and the air in offices and schools" || doc.DOI != "10.5555/demo.1" {
			t.Errorf("got %q, %q, %q, %q, %v\nwant %q", doc.Text, doc.Title, doc.DOI, warnings, err, want)
		}
		if fullText && (len(doc.Sections) != 3 || doc.Sections[2].Label != "Conclusions") {
			t.Errorf("sections %+v", doc.Sections)
		}
	}
}

func TestWideJustificationIsNoGutter(t *testing.T) {
	var pieces page
	for i, word := range strings.Fields("one two three four five six") {
		x, y := float64(i%3*60), float64(i/3*12)
		pieces = append(pieces, line{text: word, box: box{x, x + 40, y, y + 9}, style: style{size: 10}})
	}
	if got := order(pieces); len(got) != 2 || got[0].text != "one two three" {
		t.Errorf("got %+v", got)
	}
}

func TestAbstractWithNoHeadingIsAGuess(t *testing.T) {
	const sentence = "Ferns lowered the carbon dioxide in all of the forty offices that we studied."
	content := draw(50, 740, 18, "Ferns and indoor air") + draw(50, 715, 10, "Ann Moss, Bo Reed")
	for row := range 3 {
		content += draw(50, 680-12*row, 10, sentence)
	}
	doc, warnings, err := read(t, build(content+draw(50, 620, 10, "*Introduction")+draw(50, 608, 10, "Air matters.")), false)
	if err != nil || doc.Text != strings.TrimSpace(strings.Repeat(sentence+" ", 3)) || !strings.Contains(warnings, "first long paragraph") {
		t.Errorf("got %q, %q, %v", doc.Text, warnings, err)
	}
}

func TestUnreadablePDFsAreNamed(t *testing.T) {
	const image = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
	stamp := draw(50, 10, 8, "Downloaded from an archive of journals on 1 May 2020, subject to its terms")
	for data, want := range map[string]string{
		string(build(image)):                    "probably scanned",
		string(build(image+stamp, image+stamp)): "probably scanned",
		string(build(image + stamp)):            "probably scanned",
		"%PDF-1.4\n1 0 obj\n<<":                 "is damaged",
	} {
		if _, _, err := read(t, []byte(data), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
