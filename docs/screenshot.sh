#!/bin/sh
# Makes docs/demo.svg from the real demo. It needs Go and tmux.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
screen() { tmux -u -f /dev/null -S "$work/socket" "$@"; }
trap 'screen kill-server; rm -rf "$work"' EXIT

await() {
	for _ in $(seq 100); do
		screen capture-pane -p | grep -qF "$1" && return
		sleep 0.1
	done
	echo "the demo never showed '$1'" >&2
	exit 1
}

go build -o "$work/prune-review" .
screen new-session -d -x 166 -y 40 env -u NO_COLOR -u CI LC_ALL=C.UTF-8 TERM=xterm-256color "$work/prune-review" demo --goal 150Gi
await 'registry ok'
screen send-keys j j Enter Enter j j j j
await 'payments/api:latest #5'
screen capture-pane -e -p -N | go run ./internal/screenshot >docs/demo.svg
