package session

// OneNamespace reports whether the session reads a single namespace.
func (s *Session) OneNamespace() bool {
	_, one := s.inventory.(OneNamespace)
	return one
}
