package objects

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// helmHistory is the Secrets of a release, by revision.
type helmHistory map[int]fields

// newest returns the highest revision with a status, or 0. "" is any status.
func (h helmHistory) newest(status string) (revision int) {
	for n, secret := range h {
		if status == "" || secret.at("metadata", "labels").text("status") == status {
			revision = max(revision, n)
		}
	}
	return revision
}

// Helm reads RELEASE[:REVISION]. With no revision it takes the one before the
// last upgrade or, if there was none, the newest.
func (o *Objects) Helm(ctx context.Context, spec, namespace string) (model.HelmRevision, error) {
	release, number, numbered := strings.Cut(spec, ":")
	revision, err := strconv.Atoi(strings.TrimPrefix(number, "v"))
	if release == "" || numbered && (err != nil || revision < 1) {
		return model.HelmRevision{}, errors.New("give it as RELEASE or RELEASE:REVISION, such as gateway:7")
	}
	history, err := o.helmHistory(ctx, release, namespace)
	if err != nil {
		return model.HelmRevision{}, err
	}
	revision = cmp.Or(revision, history.newest("superseded"), history.newest(""))
	if history[revision] == nil {
		return model.HelmRevision{}, fmt.Errorf("the cluster has only the revisions %v of this release", slices.Sorted(maps.Keys(history)))
	}
	old := model.HelmRevision{Release: release, Namespace: namespace, Revision: revision}
	if old.Objects, err = history.objects(release, revision); err != nil {
		return model.HelmRevision{}, err
	}
	if deployed := history.newest("deployed"); deployed != 0 && deployed != revision {
		old.Deployed, err = history.objects(release, deployed)
	}
	return old, err
}

func (o *Objects) helmHistory(ctx context.Context, release, namespace string) (helmHistory, error) {
	secrets, err := o.resource(model.GroupKind{Kind: "Secret"})
	if err != nil {
		return nil, err
	}
	selector, err := labels.ValidatedSelectorFromSet(labels.Set{"owner": "helm", "name": release})
	if err != nil {
		return nil, fmt.Errorf("no release can have this name: %w", err)
	}
	history := helmHistory{}
	err = o.list(ctx, api.Query{Resource: secrets, Namespace: namespace, LabelSelector: selector.String()}, func(secret model.Object, body fields) {
		if revision, err := strconv.Atoi(strings.TrimPrefix(secret.Name, "sh.helm.release.v1."+release+".v")); err == nil {
			history[revision] = body
		}
	})
	if err == nil && len(history) == 0 {
		err = fmt.Errorf("the Secrets of this release were %w in the namespace %s", model.ErrNotFound, namespace)
	}
	return history, err
}

func (h helmHistory) objects(release string, revision int) ([]model.Object, error) {
	source := fmt.Sprintf("Helm release %s:%d", release, revision)
	encoded, err := base64.StdEncoding.DecodeString(h[revision].at("data").text("release"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	decoded, err := extract.DecodeHelmRelease(encoded)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	objects, err := ReadObjects(input.Stdin, strings.NewReader(decoded.Manifest))
	if fault, ok := errors.AsType[*input.Error](err); ok {
		fault.File = source
	}
	for i := range objects {
		objects[i].Source = source
	}
	return objects, err
}
