package text

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	// A message suggests a command in backticks, or on an indented line of its own.
	suggestion = regexp.MustCompile("(?m)`(?:oc|prune-review) [^`\n]*`|^ +(?:oc|prune-review) .*$")
	// commandStart finds each program of a pipeline or a list, and its first argument.
	commandStart = regexp.MustCompile("(^`|^ +| \\| | && )(oc|prune-review) ([\\w=-]+)")
)

// ShellWord quotes a word that a shell would otherwise act on.
func ShellWord(word string) string {
	if plainWord.MatchString(word) && word[0] != '=' {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Invocation is how the user started the program. Each list of flags is quoted
// for a shell, and has a space before every flag.
type Invocation struct {
	// Program is "prune-review", or its name as a plug-in.
	Program string
	// Kubeconfig names that file, and Cluster chooses a cluster in it.
	Kubeconfig, Cluster string
	// Restore is what that command needs besides, to reach the registry.
	Restore string
}

// Adapt makes the commands that a message suggests fit to be pasted: they get
// the program's name, and reach the cluster that the message is about.
func (i Invocation) Adapt(message string) string {
	return suggestion.ReplaceAllStringFunc(message, func(line string) string {
		if flags := cmp.Or(i.Kubeconfig, i.Cluster, i.Restore); flags != "" && strings.Contains(line, flags) {
			return line // it has been adapted before
		}
		if strings.Contains(line, " --help") {
			return line // cobra has named the program, and help needs no cluster
		}
		return commandStart.ReplaceAllStringFunc(line, func(start string) string {
			parts := commandStart.FindStringSubmatch(start)
			return parts[1] + i.command(parts[2], parts[3])
		})
	})
}

func (i Invocation) command(program, argument string) string {
	flags := i.Kubeconfig + i.Cluster
	switch argument {
	case "prune-review", "demo", "kustomize":
		flags = ""
	case "login":
		flags = i.Kubeconfig
	case "restore":
		flags += i.Restore
	}
	if program == "oc" {
		return program + flags + " " + argument
	}
	// A plug-in's flags must follow its name, and ours belong to a subcommand.
	return cmp.Or(i.Program, program) + " " + argument + flags
}
