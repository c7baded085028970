// Package input reads files as people save them: with a byte-order mark, as
// UTF-16, with any line ending, as YAML or as JSON. Each form gives the same
// result as a clean file, or an Error with the file, the line and the cause.
//
//	file, err := input.Read(path, 64*input.MiB)
//	for doc, err := range file.Documents(input.Options{}) {
//		data := doc.JSON() // or doc.Node()
//	}
package input
