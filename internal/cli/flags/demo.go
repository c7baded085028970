package flags

// UseDemoRegistry reviews a registry on loopback, over plain HTTP, and leaves nothing in the cache.
func (f *Review) UseDemoRegistry(host string) {
	f.Registry.Inputs.Address, f.Connection.insecure, f.Source.noCache = host, true, true
}
