package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// tab drives a page in headless Chromium as a person would, and fails the test on any
// error of a script. With $ARGMINE_SCREENSHOTS set to a folder, it saves pictures there.
type tab struct {
	t         *testing.T
	ctx       context.Context
	base      string
	downloads string
}

func openTab(t *testing.T, f fixture) tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on PATH")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 5*time.Minute)
	t.Cleanup(cancel)
	// Chromium has no sandbox for root, which tests in a container often are. It sees only this server.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := tab{t, ctx, f.URL(), t.TempDir()}
	b.resize(1440, 900)
	if _, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads}); err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.Navigate(b.base))
	b.eval(`window.faults = []; addEventListener("error", (e) => faults.push(e.message)); addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
		addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective))`)
	t.Cleanup(func() {
		if faults := b.eval(`faults.join("; ")`); faults != "" {
			t.Errorf("the page's scripts failed: %s", faults)
		}
	})
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// eval returns the value of a script as a string.
func (b tab) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[any](script))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return fmt.Sprint(value)
}

func (b tab) waitFor(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); b.eval("Boolean("+condition+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nthe page says: %s", condition, b.eval("document.body.innerText"))
		}
	}
}

// find is a script for the first visible element that matches a selector and holds a text.
func find(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.textContent.includes(%s))`, strconv.Quote(selector), strconv.Quote(text))
}

func (b tab) see(selector, text string) {
	b.t.Helper()
	b.waitFor(find(selector, text))
}

func (b tab) count(selector string, n int) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, n))
}

// point returns the middle of the first box of an element or a range, in whole pixels,
// without which Chromium may not start a selection.
func (b tab) point(script string) (x, y float64) {
	b.t.Helper()
	if _, err := fmt.Sscan(b.eval(`((r) => Math.round(r.x + r.width / 2) + " " + Math.round(r.y + r.height / 2))((`+script+`).getClientRects()[0])`), &x, &y); err != nil {
		b.t.Fatal(err)
	}
	return x, y
}

func (b tab) click(selector, text string) {
	b.t.Helper()
	b.see(selector, text)
	b.eval(find(selector, text) + `.scrollIntoView({block: "center"}), true`)
	b.do(chromedp.MouseClickXY(b.point(find(selector, text))))
}

// drag selects words of the abstract with the mouse, from inside the first to inside the last.
func (b tab) drag(first, last string) {
	b.t.Helper()
	word := func(w string) string {
		return fmt.Sprintf(`((node) => { const r = new Range(), at = node.data.indexOf(%q); r.setStart(node, at + 1); r.setEnd(node, at + 2); return r })(%s.firstChild)`, w, find(".abstract > *", w))
	}
	b.eval("scrollTo(0, 0), true")
	x1, y1 := b.point(word(first))
	x2, y2 := b.point(word(last))
	for _, event := range []input.DispatchMouseEventParams{
		{Type: chromedp.MousePressed, X: x1, Y: y1, Buttons: 1, ClickCount: 1},
		{Type: chromedp.MouseMoved, X: (x1 + x2) / 2, Y: y1, Buttons: 1},
		{Type: chromedp.MouseMoved, X: x2, Y: y2, Buttons: 1},
		{Type: chromedp.MouseReleased, X: x2, Y: y2, ClickCount: 1},
	} {
		event.Button = input.MouseButtonLeft
		if _, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event); err != nil {
			b.t.Fatal(err)
		}
	}
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// set fills in a control at once, as pasting or choosing does.
func (b tab) set(selector, value string) {
	b.t.Helper()
	b.see(selector, "")
	b.eval(fmt.Sprintf(`((e) => { e.focus(); e.value = %s; return e.dispatchEvent(new Event("change", {bubbles: true})) })(%s)`, strconv.Quote(value), find(selector, "")))
}

func (b tab) visit(address string) {
	b.t.Helper()
	b.eval("location.hash = " + strconv.Quote(address))
}

func (b tab) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
}

// download returns a file that the page has saved.
func (b tab) download(name string) string {
	b.t.Helper()
	b.see("#toast", name)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if data, err := os.ReadFile(filepath.Join(b.downloads, name)); err == nil && len(data) > 0 {
			return string(data)
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s was not saved: %v", name, err)
		}
	}
}

// look checks that the page fits a wide screen and a phone, and saves a picture of each.
func (b tab) look(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		name          string
		width, height int64
	}{{"narrow", 390, 1200}, {"wide", 1440, 900}} {
		b.resize(screen.width, screen.height)
		if b.eval("document.documentElement.scrollWidth > document.documentElement.clientWidth") == "true" {
			b.t.Errorf("%s is wider than a %s screen", name, screen.name)
		}
		if folder := os.Getenv("ARGMINE_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			if err == nil {
				err = os.WriteFile(filepath.Join(folder, name+"-"+screen.name+".png"), picture, 0o644)
			}
			if err != nil {
				b.t.Fatal(err)
			}
		}
	}
}
