package jinja

import "strings"

// oregImageFilter does what openshift-ansible's own filter does: it moves an image to
// the host of oreg_url, if that has one. The playbook passes "None" for no oreg_url.
func oregImageFilter(c call) Value {
	url := c.textArg(0)
	if url == "None" {
		return c.input
	}
	location, image := strings.Split(url, "/"), strings.Split(c.text(c.input), "/")
	if len(location) < 2 {
		panic(badArguments("lib_utils_oo_oreg_image"))
	}
	// All before a namespace and a name counts as the host.
	host := strings.Join(location[:max(1, len(location)-2)], "/")
	if !strings.Contains(host, ".") {
		return c.input
	}
	if len(image) < 3 {
		panic(badArguments("lib_utils_oo_oreg_image"))
	}
	return Text(host + "/" + image[1] + "/" + image[2])
}
