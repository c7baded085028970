package suggest

// MachineNamed reports whether a pipeline, and no person, seems to have named a tag.
func MachineNamed(tag string) bool { return shapeOf(tag).kind.MachineMade() }
