package browsertest

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// misfits lists what a reader cannot take in whole: words that are off the screen, cut off by a box, or broken
// over two lines although they are short.
const misfits = `(() => {
	const found = [], screen = document.documentElement;
	if (screen.scrollWidth > screen.clientWidth) found.push("the page is " + screen.scrollWidth + " px wide");
	const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
	while (texts.nextNode()) {
		const text = texts.currentNode;
		let left = 0, right = screen.clientWidth;
		for (let box = text.parentElement; box; box = box.parentElement) {
			if (getComputedStyle(box).overflowX === "visible") continue;
			left = Math.max(left, box.getBoundingClientRect().left);
			right = Math.min(right, box.getBoundingClientRect().right);
		}
		for (const word of text.data.matchAll(/[\p{L}\p{N}_]+([.,]\d+)*/gu)) {
			range.setStart(text, word.index);
			range.setEnd(text, word.index + word[0].length);
			const parts = [...range.getClientRects()];
			if (parts.some((part) => part.left < left - 1 || part.right > right + 1)) {
				found.push(word[0] + " is cut off");
			}
			if (word[0].length <= 20 && parts.some((part) => part.top >= parts[0].bottom - 2)) {
				found.push(word[0] + " is broken");
			}
		}
	}
	return found.slice(0, 10);
})()`

// FitsAPhone fails the test unless the page in a file reads at 390 px without scrolling sideways.
// If SCREENSHOTS names a folder, that gets a picture of the page on the phone, and one on a desktop.
func FitsAPhone(t testing.TB, path string) {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	tab, stop := Start(t.Context(), t)
	defer stop()
	page := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if err := chromedp.Do(tab, chromedp.EmulateViewport(390, 844), chromedp.Navigate(page.String())); err != nil {
		t.Fatal(err)
	}
	found, err := chromedp.Run(tab, chromedp.Evaluate[[]string](misfits))
	if err != nil {
		t.Fatal(err)
	}
	if len(found) > 0 {
		t.Errorf("%s does not fit a phone: %q", filepath.Base(path), found)
	}
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	for name, width := range map[string]int64{"phone": 390, "desktop": 1100} {
		if err := chromedp.Do(tab, chromedp.EmulateViewport(width, 844)); err != nil {
			t.Fatal(err)
		}
		picture, err := chromedp.Run(tab, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, filepath.Base(path)+"."+name+".png"), picture, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
