package views_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

var screenshots = flag.String("screenshots", "", "folder in which to save a picture of every page")

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

// browser is a headless Chromium that acts as a person would: by what is on the screen.
// A script error, a breach of the content security policy or an alert fails the test.
type browser struct {
	t    *testing.T
	ctx  context.Context
	base string
	// questions receives each question that a page asks. The answer is yes, unless declines is set.
	questions chan string
	declines  atomic.Bool
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("Chromium is not installed")
	}
	t.Skip("Chromium is not installed")
	return ""
}

func newBrowser(t *testing.T, s *apptest.Service) *browser {
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))...)
	ctx, stop := chromedp.NewContext(ctx)
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		stop()
		stopAllocator()
		watchers.Wait()
	})
	b := &browser{t: t, ctx: ctx, base: s.URL, questions: make(chan string, 100)}
	console, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	watchers.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			// A refusal's status is logged as an error too, and tests provoke those.
			failed := message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException
			if failed && !strings.Contains(message.Text, "responded with a status of 4") && !strings.HasPrefix(message.Text, "htmx:") {
				t.Errorf("console: %s", message.Text)
			}
		}
	})
	watchers.Go(func() {
		for dialog, err := range dialogs {
			if err != nil {
				return
			}
			if dialog.Type != page.DialogTypeConfirm {
				t.Errorf("a script opened a dialog: %s", dialog.Message)
			}
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: !b.declines.Load()})
			b.questions <- dialog.Message
		}
	})
	b.resize(1280, 860, "light")
	return b
}

func run[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func eval[T any](b *browser, script string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](script))
}

func (b *browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) resize(width, height int64, scheme string) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	b.must(err)
}

func (b *browser) open(path string) {
	b.t.Helper()
	run(b, chromedp.Navigate(b.base+strings.TrimPrefix(path, b.base)))
}

// until waits for a condition on a page that has loaded. An error is a page being replaced.
func (b *browser) until(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(40 * time.Millisecond) {
		met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+condition+`)`))
		if err == nil && met {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s (%v) on:\n%s", condition, err, eval[string](b, `location.href + "\n" + document.body.innerText`))
		}
	}
}

func (b *browser) see(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(fmt.Sprintf(`document.body.innerText.includes(%q)`, text))
	}
}

func (b *browser) wantQuestion(text string) {
	b.t.Helper()
	select {
	case question := <-b.questions:
		if !strings.Contains(question, text) {
			b.t.Errorf("the page asked %q, want %q", question, text)
		}
	case <-time.After(time.Minute):
		b.t.Fatalf("the page did not ask %q", text)
	}
}

// holds waits for a visible field with this name and value.
func (b *browser) holds(name, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.getElementsByName(%q)].some((e) => e.checkVisibility() && e.value === %q)`, name, value))
}

// choose picks the option with this value.
func (b *browser) choose(value string) {
	b.t.Helper()
	eval[bool](b, fmt.Sprintf(`((o) => (o.selected = true, o.closest("select").dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q))`,
		"option[value='"+value+"']"))
}

// shown is a script for the first visible element that matches and starts with the text.
func shown(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && e.innerText.trim().startsWith(%q))`, selector, text)
}

func (b *browser) clickOn(element string) {
	b.t.Helper()
	b.until(element)
	at := eval[[2]float64](b, `((e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element+`)`)
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

// press clicks the button or link with this label.
func (b *browser) press(label string) {
	b.t.Helper()
	b.clickOn(shown("main :is(button, a, summary)", label))
}

// keys types as a keyboard does. chromedp would send a character even after a page had refused its key.
func (b *browser) keys(keys string) {
	b.t.Helper()
	for _, key := range strings.Split(keys, "") {
		if key < " " {
			run(b, chromedp.KeyEvent(key))
			continue
		}
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key, Text: key})
		b.must(err)
	}
}

// fill types into the visible field with this name.
func (b *browser) fill(name, text string) {
	b.t.Helper()
	b.clickOn(shown("[name="+name+"]", ""))
	eval[bool](b, `document.activeElement.select(), true`)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	b.must(err)
}

// drop drags a file or folder from the desktop onto the page.
func (b *browser) drop(path string) {
	b.t.Helper()
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: step, X: 400, Y: 350, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1},
		})
		b.must(err)
	}
	b.see(filepath.Base(path))
}

func (b *browser) signIn(user *apptest.Client) {
	b.t.Helper()
	b.open("/sign-in")
	b.fill("email", user.Email)
	b.fill("password", apptest.Password)
	b.keys("\r")
	b.see("Sign out")
}

func (b *browser) write(path string, data []byte) string {
	b.t.Helper()
	b.must(os.MkdirAll(filepath.Dir(path), 0o755))
	b.must(os.WriteFile(path, data, 0o644))
	return path
}
