package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/option"
)

// warnOfIdleBinds names each --bind that no tool has a use for. Whoever gave it believes that it pins something.
func (a *app) warnOfIdleBinds(set *toolc.Set, binds []string) {
	for _, bind := range binds {
		name, _, _ := strings.Cut(bind, "=")
		takesIt := func(tool *toolc.Tool) bool { return slices.Contains(handle.Model(tool).BoundNames(), name) }
		if !slices.ContainsFunc(set.List(), takesIt) {
			const format = "warning: --bind %s binds nothing, so callers can still set such an argument; " +
				"list it under bound in toolc.yaml, and give the generated directory as the source\n"
			fmt.Fprintf(a.stderr, format, diag.Printable(name))
		}
	}
}

// warnOfUnsentCredentials returns the option that names a credential the first time that a request goes without it.
func (a *app) warnOfUnsentCredentials() toolc.Option {
	var warned sync.Map
	return option.OnUnsentCredential(func(tool *model.Tool, scheme string) {
		if _, again := warned.LoadOrStore(scheme, true); again {
			return
		}
		const format = "warning: the credential for %s is not sent with %s, whose security takes another or none; " +
			"to send it anyway, use --header\n"
		fmt.Fprintf(a.stderr, format, diag.Printable(scheme), tool.Name)
	})
}
