package main

import (
	"fmt"
	"strings"
)

func header(title string) string { return "\n" + line(title, "wall", "CPU", "peak memory") }

func row(name string, s sample) string {
	return line(name, figure("%.2f s", s.wall), figure("%.2f s", s.cpu), figure("%.0f MiB", s.peak))
}

func ratios(name string, a, b sample) string {
	return line(name, figure("%.3f", a.wall/b.wall), figure("%.3f", a.cpu/b.cpu), figure("%.3f", a.peak/b.peak))
}

// figure leaves out what was not measured.
func figure(format string, value float64) string {
	if value > 0 {
		return fmt.Sprintf(format, value)
	}
	return ""
}

func line(name, wall, cpu, peak string) string {
	return strings.TrimRight(fmt.Sprintf("%-34s%10s%10s%14s", name, wall, cpu, peak), " ") + "\n"
}
