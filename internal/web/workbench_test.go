package web

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
	"github.com/argmine/argmine/models/small"
)

func (b tab) uploadInvented() {
	b.t.Helper()
	path, err := filepath.Abs("testdata/invented.csv")
	if err != nil {
		b.t.Fatal(err)
	}
	b.see("#files", "Drop files")
	b.do(chromedp.SetUploadFiles("#files input[type=file]", []string{path}))
}

func TestFromFilesToAnExport(t *testing.T) {
	miner, _, release := held()
	services := literaturetest.New(t, literaturetest.Papers(3)...)
	b := openTab(t, start(t, Config{Miner: miner, Literature: literature.New(services.Config())}))
	b.see(".empty", "Your library is empty")
	b.look("empty")

	b.click(".empty a", "Add abstracts")
	b.uploadInvented()
	b.see(".imports progress", "")
	b.look("add")
	b.click(".imports button", "Cancel")
	b.see(".imports", "Cancelled")
	release()
	b.click("button", "Mine now")
	b.see(".imports", "Mined 8 abstracts")

	b.set("#literature textarea", "ferns")
	b.click("#literature button", "Search and add")
	b.see(".imports", "3 new")
	b.see(".saved", "complete up to")
	b.eval(`{ const files = new DataTransfer(); files.items.add(new File([new Uint8Array(99)], "zeros.bin"));
		dispatchEvent(new DragEvent("drop", {dataTransfer: files})) }`)
	b.see(".imports [data-state=failed] .messages", "zeros.bin")
	b.look("imports")

	b.click("nav a", "Findings")
	b.set("[name=q]", `what is the effect of kits on "postpartum hemorrhage"?`)
	b.press("\r")
	b.count(".findings tbody tr", 1)
	b.see(".findings .evidence-list mark", "PPH")
	b.set("[name=q]", `"kits`)
	b.press("\r")
	b.see("[role=alert]", "not closed")
	b.look("error")
	b.set("[name=q]", "mortality or water")
	b.press("\r")
	b.count(".findings tbody tr", 3)
	b.set("[name=column]", "included")
	b.set("[name=column_value]", "yes")
	b.count(".findings tbody tr", 2)
	b.click("#export", "")
	b.click("dialog label", "CSV")
	b.look("export")
	b.click("dialog button", "Download")
	if table := b.download("argmine.csv"); strings.Count(table, "(invented example)") != 2 || strings.Contains(table, "Chlorine") {
		t.Errorf("the export is not the two rows shown:\n%s", table)
	}

	b.click("nav a", "Overview")
	b.click("button[aria-label='Policy brief on target 3.1']", "")
	b.click("dialog button", "Download")
	if brief := b.download("brief-sdg-3.1.html"); !strings.Contains(brief, "Transport vouchers increase") {
		t.Errorf("the brief lacks a main claim:\n%s", brief)
	}
	b.click(".heat a[aria-label^='3.1, 2019']", "")
	b.count(".findings tbody tr", 1)
	b.see(".findings", "Transport vouchers")
}

func TestReviewing(t *testing.T) {
	const token = "a-token-for-this-test"
	f := start(t, Config{Token: token})
	b := openTab(t, f)
	b.set("dialog [name=token]", token)
	b.press("\r")
	b.click(".empty a", "Add abstracts")
	const markup = `<img src=x onerror="faults.push('ran')">`
	b.set("#paste [name=title]", markup)
	// The first character takes two units in JavaScript, and one in an offset.
	b.set("#paste [name=text]", "🌿 Plants were grown indoors. Ferns lowered CO2 by 4% "+markup+". However, 3 rooms grew damp. Ferns freshen rooms.")
	b.click("#paste button", "Find its argument")
	b.see("h1", markup)
	b.see(".abstract mark", markup)
	b.see(".graph svg", "<img")
	b.count("main img", 0)

	// Selecting in one pane shows in the other.
	b.click(".abstract mark", "Ferns freshen")
	b.see(".graph .selected", "C1")
	b.click(".graph [data-ref=E2]", "")
	b.see(".abstract .selected", "However")

	b.press("r")
	b.set("dialog [name=name]", "Tester")
	b.press("\r")
	b.see(".status", "Rejected by Tester")
	b.count(".graph [data-ref]", 2)
	b.press("u")
	b.count(".graph [data-ref]", 3)
	b.press("]]") // two words off the start
	b.waitFor(find(".abstract .selected", "") + `?.textContent === "rooms grew damp."`)
	b.press("x")
	b.count(".graph .attack", 0)
	b.press("sj\r")
	b.see(".status", "E2 supports C1")
	b.press("ja")
	b.see(".status", "Accepted by Tester")

	b.drag("Plants", "indoors")
	b.see(".abstract .chosen", "Plants were grown indoors")
	b.click(".tools button", "Claim")
	b.see(".graph .selected", "Claim C1")
	b.click(".tools button", "Attacks")
	b.look("linking")
	b.click(".graph [data-ref=C2]", "")
	b.see(".status", "C1 attacks C2")
	b.drag("were", "grown")
	b.click(".tools button", "Fit its span")
	b.see(".status", "C1 attacks C2")
	b.click(".tools button", "Undo")
	b.see(".abstract .selected", "Plants")
	b.click(".tools button", "Redo")
	b.waitFor(find(".abstract .selected", "") + `?.textContent === "were grown"`)

	r, _, err := f.Library.Record(t.Context(), 1, "Tester")
	if err != nil || r.Document.Validate() != nil {
		t.Fatal(err, r.Document.Validate())
	}
	if c := r.Document.Components[0]; c.Text != "were grown" || c.Type != argument.Claim || len(r.Document.Relations) != 3 {
		t.Errorf("the library holds %+v and %+v", r.Document.Components, r.Document.Relations)
	}
	b.click("nav a", "Findings")
	b.see(".findings", markup)
	b.count("main img", 0)
	b.click("#export", "")
	b.click("dialog label", "SciARK")
	b.click("dialog button", "Download")
	if labels := b.download("argmine.sciark.json"); !strings.Contains(labels, `["NONE","EVIDENCE","EVIDENCE","CLAIM"]`) {
		t.Errorf("the corrections are %s", labels)
	}
	b.visit("#/record/99")
	b.see(".empty", "not in the library")
}

// TestWithTheBundledModel also takes the picture in the docs, record-wide.png.
func TestWithTheBundledModel(t *testing.T) {
	miner, err := argmine.Load(small.FS())
	if err != nil {
		t.Fatal(err)
	}
	b := openTab(t, start(t, Config{Library: librarytest.New(t), Miner: miner, Threads: 2}))
	b.visit("#/add")
	b.uploadInvented()
	b.see(".imports", "Mined 8 abstracts")
	b.visit("#/findings?q=haemorrhage+or+mortality")
	b.see(".findings", "Uterotonic kits")
	b.look("findings")
	b.click(".findings .source a", "Uterotonic kits")
	b.click(".abstract mark", "Uterotonic kits given")
	b.see(".graph .selected", "Uterotonic kits given")
	b.eval("scrollTo(0, 0), true")
	b.see(".abstract mark.evidence", "%")
	b.look("record")
	b.visit("#/overview")
	b.see(".goals", "3.1")
	b.look("overview")
}
