// Package words splits requests and code into words, and compares them. It is pure.
package words

import (
	"strconv"
	"strings"
	"unicode"
)

var (
	wordPattern  = Pattern(`[\pL\pN_$]+`)
	partPattern  = Pattern(`\p{Lu}+\p{Ll}*|\p{Ll}+|\pN+|\p{Lo}`)
	quotePattern = Pattern("`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|(?:^|\\s)'([^'\n]+)'(?:$|[\\s.,;:!?])")
	tokenPattern = Pattern(`[\pL\pN_$@~./:-]*[\pL\pN_/]`)
)

// All lists the words and identifiers of a text.
func All(text string) []string { return wordPattern().FindAllString(text, -1) }

// First returns the first word or identifier of a text.
func First(text string) string { return wordPattern().FindString(text) }

// Parts lists the words of a text, taking identifiers apart: readFile is read and File.
func Parts(text string) []string { return partPattern().FindAllString(text, -1) }

// Tokens lists the words of a text, keeping paths, addresses and versions whole.
func Tokens(text string) []string { return tokenPattern().FindAllString(text, -1) }

// CodeLike reports whether a word is spelled as only an identifier would be.
func CodeLike(word string) bool {
	return len(word) > 1 && (strings.ContainsAny(word, "_$") || strings.ContainsFunc(word[1:], unicode.IsUpper))
}

// Quotes returns the texts that stand in quotation marks or backticks.
func Quotes(text string) []string {
	var found []string
	for _, match := range quotePattern().FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], ""))
	}
	return found
}

// Masked blanks out quotations, so that nothing inside one is taken for the request's own grammar.
func Masked(text string) string {
	out := []byte(text)
	for _, span := range quotePattern().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(span); group += 2 {
			for i := span[group]; i < span[group+1]; i++ {
				out[i] = 'x'
			}
		}
	}
	return string(out)
}

// Unquoted strips a token of its quotes, and of the () after a function.
func Unquoted(token string) string { return strings.TrimSuffix(strings.Trim(token, "`\"'"), "()") }

// Number reports whether a word is a decimal number.
var Number = Matcher(`^-?\d+(\.\d+)?$`)

var (
	thousands = Pattern(`\b,(\d{3})\b`)
	numerals  = strings.Fields(`two three four five six seven eight nine ten eleven twelve`)
)

// InDigits writes a text's small numbers as digits, and its large ones without commas. "One" is too often no number.
func InDigits(text string) string {
	for i, numeral := range numerals {
		text = Replace(text, numeral, strconv.Itoa(i+2))
	}
	return thousands().ReplaceAllString(text, "$1")
}
