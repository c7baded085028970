package report

import (
	"bufio"
	"io"
	"slices"
	"strconv"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
)

// suggestionRow is a way or a piece of advice, which has no count of tags.
type suggestionRow struct {
	state, tags, what string
	bytes             int64
}

var suggestionColumns = []column{{title: "Picked"}, {title: "Frees", numeric: true}, {title: "Tags", numeric: true}, {title: "Way"}}

// WriteSuggestions writes the ways to free more, and then the advice.
func WriteSuggestions(w io.Writer, proposal suggest.Proposal, outlook suggest.Outlook, format Format) error {
	rows := suggestionRows(proposal)
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			return files.WriteSuggestions(w, proposal, outlook, files.Syntax(format))
		case Table:
			return writeSuggestionsTable(w, rows, outlook)
		case CSV:
			return writeCSV(w, []string{"picked", "bytes", "tags", "way"}, seq.Map(slices.Values(rows), func(r suggestionRow) []string {
				return []string{r.state, strconv.FormatInt(r.bytes, 10), r.tags, r.what}
			}))
		case Markdown, HTML:
			writeSuggestionsPage(newPage(w, format), rows, outlook)
			return nil
		}
		return unknownFormat(string(format))
	})
}

func suggestionRows(proposal suggest.Proposal) (rows []suggestionRow) {
	for _, way := range proposal.Ways {
		row := suggestionRow{state: "no", tags: strconv.Itoa(way.Tags), what: way.String(), bytes: way.Bytes}
		if way.Picked {
			row.state = "yes"
		}
		rows = append(rows, row)
	}
	for _, advice := range proposal.Advice {
		rows = append(rows, suggestionRow{state: "advice", what: advice.Summary, bytes: advice.Bytes})
	}
	return rows
}

func writeSuggestionsTable(w *bufio.Writer, rows []suggestionRow, outlook suggest.Outlook) error {
	if len(rows) == 0 {
		put(w, suggest.NothingFound, "\n")
	} else if err := writeTable(w, suggestionColumns, slices.Values(rows), func(cells []string, r suggestionRow) []string {
		return append(cells, r.state, text.Size(r.bytes), r.tags)
	}, func(r suggestionRow) string { return r.what }); err != nil {
		return err
	}
	put(w, "\n", outlook.Sentence(), "\n")
	return nil
}

func writeSuggestionsPage(p page, rows []suggestionRow, outlook suggest.Outlook) {
	p.begin("Ways to free more")
	p.paragraph(outlook.Sentence())
	p.table(suggestionColumns, len(rows))
	for _, r := range rows {
		p.row(cell{text: r.state}, cell{text: text.Size(r.bytes)}, cell{text: r.tags}, cell{text: r.what})
	}
	p.endTable()
	p.end()
}
