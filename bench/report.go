//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// A row is one line of the report.
type row struct {
	name, unit string
	// figures has Keel's, and then the one that it is compared to, if that was taken.
	figures []float64
	// baseline names the second figure. It is empty for PicoClaw's.
	baseline string
	target   target
}

// alone is the baseline of a row that is compared to nothing.
const alone = "none"

// A target bounds Keel's figure, or its ratio to the other. The zero value is none.
type target struct {
	words     string
	ofRatio   bool
	low, high float64
}

func ratioAtMost(n float64) target  { return target{fmt.Sprint("ratio ≤ ", n), true, 0, n} }
func ratioAtLeast(n float64) target { return target{fmt.Sprint("ratio ≥ ", n), true, n, math.Inf(1)} }
func atMost(n float64) target       { return target{fmt.Sprint("≤ ", n), false, 0, n} }
func atLeast(n float64) target      { return target{fmt.Sprint("≥ ", n), false, n, math.Inf(1)} }

func (r row) compared() bool { return len(r.figures) > 1 }

func (r row) ratio() float64 { return r.figures[0] / r.figures[1] }

func (r row) verdict() string {
	value := r.figures[0]
	switch {
	case r.target == target{}, r.target.ofRatio && !r.compared():
		return ""
	case r.target.ofRatio:
		value = r.ratio()
	}
	if r.target.low <= value && value <= r.target.high {
		return "yes"
	}
	return "NO"
}

func (r row) cells() []string {
	cells := []string{r.name, r.format(r.figures[0])}
	if r.compared() {
		cells = append(cells, strings.TrimSpace(r.format(r.figures[1])+" "+r.baseline), fmt.Sprintf("%.2f", r.ratio()))
	}
	return append(cells, r.target.words, r.verdict())
}

func (r row) format(figure float64) string {
	decimals := 2
	if figure >= 100 || figure == math.Trunc(figure) {
		decimals = 0
	}
	return fmt.Sprintf("%.*f %s", decimals, figure, r.unit)
}

// printReport prints the rows as Markdown tables.
func printReport(w io.Writer, rows []row) {
	var ofPeer, ofBaseline, ofNone []row
	for _, r := range rows {
		switch r.baseline {
		case "":
			ofPeer = append(ofPeer, r)
		case alone:
			ofNone = append(ofNone, r)
		default:
			ofBaseline = append(ofBaseline, r)
		}
	}
	printTable(w, "PicoClaw", ofPeer)
	printTable(w, "Baseline", ofBaseline)
	printTable(w, "", ofNone)
}

func printTable(w io.Writer, other string, rows []row) {
	if len(rows) == 0 {
		return
	}
	header := []string{"Row", "Keel", "Target", "Met"}
	if rows[0].compared() {
		header = slices.Insert(header, 2, other, "Ratio")
	}
	lines := [][]string{header, slices.Repeat([]string{"---"}, len(header))}
	for _, r := range rows {
		lines = append(lines, r.cells())
	}
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table)
	for _, cells := range lines {
		fmt.Fprintf(table, "| %s\t|\n", strings.Join(cells, "\t| "))
	}
	table.Flush()
}
