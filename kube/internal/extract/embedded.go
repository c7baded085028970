package extract

import "github.com/prune-review/prune-review/kube/internal/wire"

// jsonDocument reads a string that holds JSON. One that does not parse is
// searched, since someone may correct it later.
func jsonDocument(read reader) reader {
	return func(c cursor, text wire.Value) {
		document, err := new(wire.Tree).JSON(text.Bytes(), nil)
		if err != nil {
			found(c, text)
			return
		}
		read(c.within(text), document)
	}
}

// searchRest searches whatever read leaves of a value.
func searchRest(read reader) reader {
	return func(c cursor, v wire.Value) {
		c.searched = true
		read(c, v)
		search(c, v)
	}
}

// embeddedObject reads a whole object, or a list of them, that another one carries.
func embeddedObject(c cursor, object wire.Value) {
	c = c.inside()
	if namespace, ok := filled(object.Get("metadata", "namespace")); ok {
		c.namespace = c.soleValue(namespace)
	}
	if object.Get("kind").Is("List") {
		c.readChildren(object.Get("items"), embeddedObject)
		return
	}
	c.read(c.kindOf(object), object)
}

func template(c cursor, template wire.Value) {
	templateParameters(template, &c.parameters)
	c.readChildren(template.Get("objects"), embeddedObject)
	for parameter := range template.Get("parameters").Children() {
		found(c, parameter.Get("value"))
	}
}
