// Package input reads text files, and the YAML or JSON documents in them. A
// fault is an Error with the file, the line and the cause.
//
//	file, err := input.Read(path, 64*input.MiB)
//	for doc, err := range file.Documents(input.Options{}) {
//		data := doc.JSON() // or doc.Node()
//	}
package input
