package storage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// listScript prints "SIZE SECONDS PATH" for each file below its arguments. Its
// last record shows that the listing arrived whole.
const listScript = `cd "${REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY:?the registry does not store its images in a volume}/` + Root + `" || exit
for path do shift; if [ -e "$path" ]; then set -- "$@" "$path"; fi; done
[ $# = 0 ] || find -L "$@" -ignore_readdir_race -type f -printf '%s %Ts %p\n' || exit
echo ` + lastRecord

const (
	lastRecord = "end"
	// pathsPerCommand keeps the command within what a proxy accepts as a URL.
	pathsPerCommand = 50
)

// Pod is the Source for a volume, which it lists from inside a pod of the
// registry. It is the function that runs a command there.
type Pod func(ctx context.Context, command []string, stdout io.Writer) error

func (Pod) String() string { return "in the registry's pod" }

// Walk implements Source.
func (p Pod) Walk(ctx context.Context, folder string, visit func(File)) error {
	return p.list(ctx, []string{folder}, visit)
}

// Stat implements Source.
func (p Pod) Stat(ctx context.Context, paths []string, visit func(File)) error {
	for chunk := range slices.Chunk(paths, pathsPerCommand) {
		if err := p.list(ctx, chunk, visit); err != nil {
			return err
		}
	}
	return nil
}

func (p Pod) list(ctx context.Context, paths []string, visit func(File)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	output, stdout := io.Pipe()
	defer func() { _ = output.Close() }()
	go func() {
		stdout.CloseWithError(p(ctx, append([]string{"sh", "-c", listScript, "sh"}, paths...), stdout))
	}()
	lines, complete := bufio.NewScanner(output), false
	for lines.Scan() {
		if complete = lines.Text() == lastRecord; complete {
			continue
		}
		file, err := parseRecord(lines.Text())
		if err != nil {
			return errors.Join(lines.Err(), err)
		}
		visit(file)
	}
	if lines.Err() == nil && !complete {
		return errors.New("the listing was cut short: try again")
	}
	return lines.Err()
}

func parseRecord(line string) (File, error) {
	sizeText, rest, _ := strings.Cut(line, " ")
	secondsText, path, _ := strings.Cut(rest, " ")
	size, sizeErr := strconv.ParseInt(sizeText, 10, 64)
	modified, timeErr := strconv.ParseInt(secondsText, 10, 64)
	if sizeErr != nil || timeErr != nil || path == "" {
		return File{}, fmt.Errorf("the pod printed %.80q, which is not a file's size, time and path", line)
	}
	return File{Path: path, Size: size, Modified: time.Unix(modified, 0)}, nil
}
