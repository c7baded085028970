package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// The kind that configures the cluster's scheduled pruner.
const (
	PrunerGroup = "imageregistry.operator.openshift.io"
	PrunerKind  = "ImagePruner"
)

// prunerJob is the status of the CronJob that the operator makes of an ImagePruner.
type prunerJob struct {
	lastStart, lastSuccess time.Time
	running                bool
}

func prunerCronJob(c cursor, job wire.Value) {
	if c.stored && c.user.Namespace == "openshift-image-registry" && c.user.Name == "image-pruner" {
		status := job.Get("status")
		c.prunerJob = &prunerJob{
			lastStart: status.Get("lastScheduleTime").Time(), lastSuccess: status.Get("lastSuccessfulTime").Time(), running: status.Get("active").Len() > 0,
		}
	}
}

func imagePruner(c cursor, object wire.Value) {
	if !c.stored || c.user.Name != "cluster" {
		return
	}
	spec, defaults := object.Get("spec"), model.DefaultPolicy()
	p := &model.ScheduledPruner{
		Schedule:          cmp.Or(spec.Get("schedule").String(), "0 0 * * *"),
		Suspended:         spec.Get("suspend").Bool(),
		KeepTagRevisions:  defaults.KeepTagRevisions,
		KeepYoungerThan:   defaults.KeepYoungerThan,
		IgnoreInvalidRefs: spec.Get("ignoreInvalidImageReferences").Bool(),
		Problems:          failingConditions(object),
	}
	if revisions := spec.Get("keepTagRevisions"); revisions.Exists() {
		p.KeepTagRevisions = int(revisions.Int())
	}
	if nanoseconds := spec.Get("keepYoungerThan"); nanoseconds.Exists() {
		p.KeepYoungerThan = model.Duration(nanoseconds.Int())
	}
	if text, ok := filled(spec.Get("keepYoungerThanDuration")); ok {
		if age, err := time.ParseDuration(text); err == nil {
			p.KeepYoungerThan = model.Duration(age)
		} else {
			p.Problems = append(p.Problems, fmt.Sprintf("its keepYoungerThanDuration %q is not a duration", text))
		}
	}
	c.pruner = p
}

func failingConditions(pruner wire.Value) []string {
	var problems []string
	for _, bad := range []struct{ name, status string }{{"Available", "False"}, {"Failed", "True"}, {"Degraded", "True"}} {
		if entry := condition(pruner, bad.name); entry.Get("status").Is(bad.status) {
			why := cmp.Or(entry.Get("message").String(), entry.Get("reason").String())
			problems = append(problems, strings.TrimSuffix(fmt.Sprintf("its condition %s is %s: %s", bad.name, bad.status, why), ": "))
		}
	}
	return problems
}

// Pruner returns the scheduled pruner as it stands at that time, or nil if none was read.
func (f *Findings) Pruner(now time.Time) *model.ScheduledPruner {
	if f.pruner == nil {
		return nil
	}
	p := *f.pruner
	p.Problems = slices.Clone(p.Problems)
	if job := f.prunerJob; job != nil {
		p.LastSuccess = job.lastSuccess
		if !job.running && job.lastStart.After(job.lastSuccess) {
			p.Problems = append(p.Problems, "its run of "+job.lastStart.Format(time.RFC3339)+" did not succeed")
		}
	}
	// The library panics on a time zone with nothing after it.
	if !strings.Contains(p.Schedule, " ") && !strings.HasPrefix(p.Schedule, "@") {
		p.Problems = append(p.Problems, fmt.Sprintf("its schedule %q is not valid", p.Schedule))
	} else if schedule, err := cron.ParseStandard(p.Schedule); err != nil {
		p.Problems = append(p.Problems, fmt.Sprintf("its schedule %q is not valid: %v", p.Schedule, err))
	} else if !p.Suspended {
		p.NextRun = schedule.Next(now.UTC()) // OpenShift's control plane runs in UTC
	}
	return &p
}
