package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.uber.org/zap"
)

// Filter chooses what assistants are offered. Names match in any spelling.
type Filter struct {
	// Tags are the groups to offer. Empty means all.
	Tags []string
	// Deny names actions never to offer, and borrowed tools as server/tool.
	Deny []string
	// Allow names actions to offer although they are hidden by default.
	Allow []string
}

const deniedReason = "mcp.denyOperations lists it"

type filterKey struct{}

// FilterOf returns the filter of the assistant that made a request. ok is false
// for any other caller. No header can forge it.
func FilterOf(ctx context.Context) (filter Filter, ok bool) {
	filter, ok = ctx.Value(filterKey{}).(Filter)
	return filter, ok
}

// Offers reports whether one of some groups is on offer.
func (f Filter) Offers(groups ...string) bool {
	return len(f.Tags) == 0 || slices.ContainsFunc(groups, func(group string) bool { return names(f.Tags, group) })
}

// WhyHidden says why an action is not offered, or returns "" when it is.
func (f Filter) WhyHidden(a *Action) string {
	switch {
	case a.transfersFile():
		return "streams and file transfers are never tools"
	case f.denies(a.Name):
		return deniedReason
	case !a.Traits.Always && !f.Offers(a.Operation.Tags...):
		return fmt.Sprintf("mcp.tags lists none of its groups (%s)", strings.Join(a.Operation.Tags, ", "))
	case a.Traits.Hidden && !names(f.Allow, a.Name):
		return "it is hidden unless mcp.allowOperations lists it"
	default:
		return ""
	}
}

func (f Filter) denies(name string) bool { return names(f.Deny, name) }

func names(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return fold(entry) == fold(name) })
}

// CheckDeny reports a deny entry that names nothing. A misspelt one would leave
// open what it was meant to close.
func CheckDeny(deny []string, actions []*Action, borrowed []Remote) error {
	for _, entry := range deny {
		server, tool, _ := strings.Cut(entry, "/")
		isBorrowed := tool != "" && slices.ContainsFunc(borrowed, func(r Remote) bool { return fold(r.Name) == fold(server) })
		if !isBorrowed && Find(actions, entry) == nil && fold(entry) != fold(describeTool.Name) {
			return fmt.Errorf("the mcp.denyOperations entry %q names no action", entry)
		}
	}
	return nil
}

func (f Filter) warnOfUnknown(log *zap.Logger, actions []*Action, borrowed []Remote) {
	var groups []string
	for _, action := range actions {
		groups = append(groups, action.Operation.Tags...)
	}
	for _, remote := range borrowed {
		groups = append(groups, remote.Name)
	}
	for _, tag := range f.Tags {
		if !names(groups, tag) {
			log.Warn("mcp.tags names an unknown group, which matches nothing", zap.String("group", tag))
		}
	}
	for _, entry := range f.Allow {
		if Find(actions, entry) == nil {
			log.Warn("mcp.allowOperations names no action; the entry is ignored", zap.String("entry", entry))
		}
	}
}
