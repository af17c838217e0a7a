package search

import "strings"

// An expression matches a message that has any of some phrases, or all. No text of the user's is in it.
type expression struct {
	phrases []phrase
	all     bool
}

// A phrase is tokens in a row, or two with at most one between them.
type phrase struct {
	tokens []string
	near   bool
}

func inRow(terms ...string) phrase {
	var tokens []byte
	for _, term := range terms {
		tokens = appendToken(tokens, term)
	}
	return phrase{tokens: strings.Fields(string(tokens))}
}

func near(one, other string) phrase { return phrase{inRow(one, other).tokens, true} }

func (e expression) join(and, or string, word func(phrase) string) string {
	var words []string
	for _, p := range e.phrases {
		words = append(words, word(p))
	}
	if e.all {
		return strings.Join(words, and)
	}
	return strings.Join(words, or)
}

// forSQLite returns it as FTS5 reads it.
func (e expression) forSQLite() any {
	return e.join(" AND ", " OR ", func(p phrase) string {
		if p.near {
			return `NEAR("` + strings.Join(p.tokens, `" "`) + `", 1)`
		}
		return `"` + strings.Join(p.tokens, " ") + `"`
	})
}

// forPostgreSQL returns a tsquery for its tokens, and if their order matters a regular expression for that.
func (e expression) forPostgreSQL() any {
	ordered := false
	pattern := e.join("", "|", func(p phrase) string {
		text := strings.Join(p.tokens, " ")
		if ordered = ordered || len(p.tokens) > 1; p.near {
			text = strings.Join(p.tokens, ` (?:\w+ )?`) + "|" + p.tokens[1] + ` (?:\w+ )?` + p.tokens[0]
		}
		if text = `\m(?:` + text + `)\M`; e.all {
			return `^(?=.*` + text + `)`
		}
		return text
	})
	if !ordered {
		pattern = ""
	}
	return [...]string{e.join(" & ", " | ", func(p phrase) string { return "(" + strings.Join(p.tokens, " & ") + ")" }), pattern}
}

// matching returns the query that lists the entries of each of some expressions, and how it wants them written.
func (x *Index) matching() (query string, write func(expression) any) {
	if x.DB.Server() == nil {
		return `SELECT entries, CASE value WHEN '' THEN NULL ELSE (SELECT group_concat(rowid) FROM search_terms
			WHERE search_terms MATCH value AND rowid BETWEEN $2 AND $3) END FROM search_state CROSS JOIN json_each($1)`, expression.forSQLite
	}
	return `SELECT entries, CASE asked ->> 0 WHEN '' THEN NULL ELSE (SELECT string_agg(rowid::text, ',' ORDER BY rowid) FROM search_terms
		WHERE lexemes @@ (asked ->> 0)::tsquery AND (asked ->> 1 = '' OR terms ~ (asked ->> 1)) AND rowid BETWEEN $2 AND $3) END
		FROM search_state, json_array_elements($1::text::json) WITH ORDINALITY AS all_asked (asked, n) ORDER BY n`, expression.forPostgreSQL
}
