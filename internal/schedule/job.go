package schedule

import (
	"embed"
	"encoding/json"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"
)

//go:embed *.tmpl
var templateFiles embed.FS

// job is what the templates are filled with.
type job struct {
	Namespace, Image, Cron string
	Args                   []string
	MountsPolicy           bool
	// AnyRegistry mounts a login in place of the integrated registry's CA certificate.
	AnyRegistry bool
}

func (j job) render(name string) (string, error) {
	parsed, err := template.New(name).Funcs(template.FuncMap{"quote": quote}).ParseFS(templateFiles, name)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, j)
	return out.String(), err
}

// quote keeps a value one string, whatever YAML would take it for.
func quote(value string) (string, error) {
	plain, err := yaml.Marshal(value)
	if err != nil || string(plain) == value+"\n" {
		return value, err
	}
	quoted, err := json.Marshal(value)
	return string(quoted), err
}
