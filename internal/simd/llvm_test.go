package simd

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// These tests have LLVM read the NEON kernels, on any processor. Its models change with its version.
const llvmVersion = "-22"

func output(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "GOARCH=arm64"), strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(out)
}

// instruction is a line of the assembly, and what LLVM makes of its machine code.
type instruction struct{ source, read string }

// disassemble returns each NEON kernel by its name.
func disassemble(t *testing.T) map[string][]instruction {
	t.Helper()
	if testing.Short() {
		t.Skip("the same on every processor")
	}
	const file = "asm_arm64.s"
	mc := testenv.Program(t, "llvm-mc"+llvmVersion)
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	source := strings.Split(string(text), "\n")
	include := filepath.Join(strings.TrimSpace(output(t, "", "go", "env", "GOROOT")), "pkg", "include")
	listing := output(t, "", "go", "tool", "asm", "-S", "-p", "simd", "-I", include, "-o", filepath.Join(t.TempDir(), "o"), file)

	// The listing gives a function's name, the offset and the line of each instruction, and then its bytes.
	functions := regexp.MustCompile(`(?m)^simd\.(\w+) STEXT.*\n((?:\t.*\n)+)`)
	places := regexp.MustCompile(`(?m)^\t0x\w+ (\d+) \(.*:(\d+)\)\t`)
	dump := regexp.MustCompile(`(?m)^\t0x\w+((?: \w\w)+) `)
	kernels := map[string][]instruction{}
	for _, f := range functions.FindAllStringSubmatch(listing, -1) {
		var bytes strings.Builder
		for _, row := range dump.FindAllStringSubmatch(f[2], -1) {
			bytes.WriteString(strings.ReplaceAll(row[1], " ", " 0x"))
		}
		var all []instruction
		for line := range strings.Lines(output(t, bytes.String(), mc, "--disassemble", "--triple=aarch64")) {
			all = append(all, instruction{read: strings.Join(strings.Fields(line), " ")})
		}
		for _, place := range places.FindAllStringSubmatch(f[2], -1) {
			all[number(place[1])/4].source = strings.TrimSpace(source[number(place[2])-1])
		}
		kernels[f[1]] = all
	}
	return kernels
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func TestNEONIsWhatWasMeant(t *testing.T) {
	reserved := regexp.MustCompile(`\b[wx](1[6-8]|2[6-9]|30)\b`) // by the linker, the system or Go
	words := 0
	for name, kernel := range disassemble(t) {
		for _, in := range kernel {
			if strings.HasPrefix(in.source, "WORD") {
				if words++; !strings.HasSuffix(in.source, "// "+in.read) {
					t.Errorf("%s: %s is %s", name, in.source, in.read)
				}
			}
			if reserved.MatchString(in.read) {
				t.Errorf("%s: %s takes a reserved register", name, in.read)
			}
		}
	}
	if text, _ := os.ReadFile("asm_arm64.s"); words != strings.Count(string(text), "WORD") {
		t.Errorf("%d words were checked, of %d", words, strings.Count(string(text), "WORD"))
	}
}

// modelledRate returns the multiply-adds a cycle that llvm-mca gives the loop with the label.
func modelledRate(t *testing.T, core string, kernel []instruction, label string) float64 {
	t.Helper()
	const rounds = 200
	for end, last := range kernel {
		if last.source != "BGE "+label {
			continue
		}
		var loop strings.Builder
		for _, in := range kernel[end-number(strings.TrimPrefix(last.read, "b.ge #-"))/4 : end+1] {
			fmt.Fprintln(&loop, in.read)
		}
		report := output(t, loop.String(), testenv.Program(t, "llvm-mca"+llvmVersion),
			"--mtriple=aarch64", "--mcpu="+core, fmt.Sprint("--iterations=", rounds), "--all-views=false", "--summary-view")
		cycles := number(regexp.MustCompile(`Total Cycles: +(\d+)`).FindStringSubmatch(report)[1])
		return float64(rounds*strings.Count(loop.String(), "fmla")) / float64(cycles)
	}
	t.Fatalf("there is no loop %s", label)
	return 0
}

// With -v this prints each loop's share of the peak. The peak is modelled with the kernels'
// own instruction, a multiply-add by one lane, because the model of Apple's cores takes that for a
// simple operation, and runs three a cycle where it runs two of the other kind.
func TestNEONModelledShareOfPeak(t *testing.T) {
	kernels := disassemble(t)
	for _, core := range []string{"apple-m1", "neoverse-n1", "neoverse-v1", "neoverse-v2"} {
		peak := modelledRate(t, core, kernels["peakNEON"], "spin")
		t.Logf("%s: a peak of %.1f multiply-adds a cycle", core, peak)
		for _, loop := range []struct {
			what, kernel, label string
			least               float64
		}{
			{"forward and input gradient", "tileNarrow6", "along", 0.9},
			{"weight gradient", "tileNarrow6", "across", 0.9},
			// These load a register for each multiply-add, and the second stores it too.
			{"sparse forward", "gatherNEON_64", "four", 0.45},
			{"sparse weight gradient", "scatterNEON_64", "four", 0.22},
		} {
			share := modelledRate(t, core, kernels[loop.kernel], loop.label) / peak
			t.Logf("  %3.0f%% %s", 100*share, loop.what)
			if !(share >= loop.least && share < 1.01) {
				t.Errorf("%s: %s is at %.3f of the peak, want %.2f to 1", core, loop.what, share, loop.least)
			}
		}
	}
}
