package format

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/argmine/argmine/argument"
)

func TestReportKeepsMarkupAsText(t *testing.T) {
	page := write(t, "html", hostile())
	if strings.Count(page, "<script") != 1 || strings.Contains(page, `href="javascript`) || !strings.Contains(page, "&lt;script&gt;alert(1)") {
		t.Errorf("got %s", page)
	}
}

func TestReportInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium on PATH, and is not short")
	}
	docs := append(someRecords(), hostile())
	for i := range 116 {
		docs = append(docs, argument.Document{Title: fmt.Sprint("Café ", i), Text: "Ferns grew."})
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(write(t, "html", docs...)), 0o644); err != nil {
		t.Fatal(err)
	}
	// chromedp turns off background networking, and the sandbox only for root.
	ctx, stop := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser))...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	if err := chromedp.Do(ctx, chromedp.Navigate("file://"+filepath.ToSlash(path))); err != nil {
		t.Fatal(err)
	}
	const set = `const set = (id, value) => { const e = document.getElementById(id); e.value = value; e.dispatchEvent(new Event("input", {bubbles: true})) };`
	const state = `document.getElementById("count").value + ", " + [...document.querySelectorAll("article")].filter((a) => a.offsetParent).length + " shown, " +` +
		`document.querySelectorAll(".picked").length + " picked"`
	for _, step := range [][2]string{
		{``, "120 of 120 records, 50 shown, 0 picked"},
		{`document.getElementById("more").click()`, "120 of 120 records, 100 shown, 0 picked"},
		{`set("query", 'FERNS "cafe 11"')`, "7 of 120 records, 7 shown, 0 picked"},
		{`set("query", "ferns"); set("scope", "mark.claim")`, "1 of 120 records, 1 shown, 0 picked"},
		{`set("query", ""); set("filter", "attack")`, "2 of 120 records, 2 shown, 0 picked"},
		{`document.querySelector("mark[data-ref]").click()`, "2 of 120 records, 2 shown, 2 picked"},
	} {
		if err := await(ctx, "{"+set+step[0]+"}", fmt.Sprintf("%s === %q", state, step[1])); err != nil {
			t.Fatalf("after %s, the page never had %s: %v", step[0], step[1], err)
		}
	}
}

// await runs an action and waits for a condition. The page's policy forbids the eval that chromedp.Poll needs.
func await(ctx context.Context, action, condition string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void](action))
	for met := false; err == nil && !met; time.Sleep(20 * time.Millisecond) {
		met, err = chromedp.Run(ctx, chromedp.Evaluate[bool](condition))
	}
	return err
}
