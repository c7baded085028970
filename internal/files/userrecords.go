package files

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// userRecord is a user with a run of its references.
type userRecord struct {
	Group        string            `json:"group,omitzero"`
	Kind         string            `json:"kind,omitzero"`
	Namespace    string            `json:"namespace,omitzero"`
	Name         string            `json:"name,omitzero"`
	Created      time.Time         `json:"created,omitzero"`
	Phase        phaseWord         `json:"phase,omitzero"`
	Source       string            `json:"source,omitzero"`
	ResolveNames bool              `json:"resolveNames,omitzero"`
	State        stateWord         `json:"state,omitzero"`
	LastRun      time.Time         `json:"lastRun,omitzero"`
	Owner        model.ObjectID    `json:"owner,omitzero"`
	References   []referenceRecord `json:"references"`
}

type referenceRecord struct {
	Field     string       `json:"field"`
	Text      string       `json:"text"`
	Namespace string       `json:"namespace,omitzero"`
	Form      formWord     `json:"form,omitzero"`
	Strength  strengthWord `json:"strength,omitzero"`
	Stock     bool         `json:"stock,omitzero"`
}

func userRecords(refs []model.Reference) iter.Seq[userRecord] {
	return seq.Map(seq.Runs(slices.Values(refs), func(a, b model.Reference) bool { return a.User == b.User }), newUserRecord)
}

func newUserRecord(refs []model.Reference) userRecord {
	u := refs[0].User
	return userRecord{
		Group: u.Group, Kind: u.Kind, Namespace: u.Namespace, Name: u.Name,
		Created: u.Created, Phase: phaseWord(u.Phase), Source: u.Source, ResolveNames: u.ResolveNames,
		State: stateWord(u.State), LastRun: u.LastRun, Owner: u.Owner,
		References: seq.MapSlice(refs, func(r model.Reference) referenceRecord {
			return referenceRecord{Field: r.Field, Text: r.Text, Namespace: r.Namespace, Form: formWord(r.Form), Strength: strengthWord(r.Strength), Stock: r.Stock}
		}),
	}
}

func (s *snapshotReader) addUser(u userRecord) {
	user := &model.User{
		ObjectID: model.ObjectID{Group: u.Group, Kind: u.Kind, Namespace: u.Namespace, Name: u.Name},
		Created:  u.Created, Phase: model.Phase(u.Phase), Source: u.Source, ResolveNames: u.ResolveNames,
		State: model.State(u.State), LastRun: u.LastRun, Owner: u.Owner,
	}
	for _, r := range u.References {
		s.References = append(s.References, model.Reference{
			User: user, Field: r.Field, Text: r.Text, Namespace: r.Namespace, Form: model.Form(r.Form), Strength: model.Strength(r.Strength), Stock: r.Stock,
		})
	}
}

// The model's enumerations are saved as words, so that their numbers may change.
type (
	phaseWord    model.Phase
	formWord     model.Form
	stateWord    model.State
	strengthWord model.Strength
)

var (
	phaseWords    = []string{model.Active: "active", model.Dormant: "dormant", model.Lost: "lost", model.Finished: "finished"}
	strengthWords = []string{model.InUse: "in-use", model.Mentioned: "mentioned", model.Record: "record"}
	stateWords    = []string{
		model.StateActive: "active", model.StateScaledToZero: "scaled-to-zero", model.StateSuspended: "suspended",
		model.StateFinished: "finished", model.StateRollback: "rollback",
	}
	formWords = []string{
		model.PullSpec: "pull-spec", model.Found: "found", model.ImageID: "image-id", model.StreamTag: "stream-tag",
		model.StreamImage: "stream-image", model.EveryTag: "every-tag", model.WholeStream: "whole-stream",
	}
)

func (w phaseWord) MarshalText() ([]byte, error)        { return wordOf(w, phaseWords) }
func (w stateWord) MarshalText() ([]byte, error)        { return wordOf(w, stateWords) }
func (w formWord) MarshalText() ([]byte, error)         { return wordOf(w, formWords) }
func (w strengthWord) MarshalText() ([]byte, error)     { return wordOf(w, strengthWords) }
func (w *phaseWord) UnmarshalText(text []byte) error    { return setByWord(w, text, phaseWords) }
func (w *stateWord) UnmarshalText(text []byte) error    { return setByWord(w, text, stateWords) }
func (w *formWord) UnmarshalText(text []byte) error     { return setByWord(w, text, formWords) }
func (w *strengthWord) UnmarshalText(text []byte) error { return setByWord(w, text, strengthWords) }

func wordOf[Enum ~uint8](value Enum, words []string) ([]byte, error) {
	if int(value) >= len(words) {
		return nil, fmt.Errorf("%T %d has no word", value, value)
	}
	return []byte(words[value]), nil
}

func setByWord[Enum ~uint8](value *Enum, word []byte, words []string) error {
	i := slices.Index(words, string(word))
	if i < 0 {
		return fmt.Errorf("%.60q is none of %s", word, strings.Join(words, ", "))
	}
	*value = Enum(i)
	return nil
}
