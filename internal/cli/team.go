package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/oidcauth"
)

// teamFlags say who may call a registry, and what is taken from each caller.
type teamFlags struct {
	issuer                         oidcauth.Issuer
	hideForbidden                  bool
	boundClaims, callerCredentials []string
}

func (f *teamFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.issuer.URL, "oidc-issuer", "",
		"take the JWT access tokens of the OpenID Connect issuer at this `URL`, in place of TOOLC_TOKEN")
	flags.StringVar(&f.issuer.Audience, "oidc-audience", "",
		"the `AUDIENCE` that those tokens must have; MCP clients expect the public URL of /mcp")
	flags.BoolVar(&f.hideForbidden, "hide-forbidden", false, "show each caller only the tools that it may run")
	flags.StringArrayVar(&f.boundClaims, "bind-claim", nil,
		"fill a bound argument from the caller's token: `ARGUMENT=CLAIM`")
	flags.StringArrayVar(&f.callerCredentials, "caller-credential", nil,
		"take a security scheme's secret from a header of each caller's request: `[CATALOG=]SCHEME=HEADER`")
}

// applyTo puts the flags into a registry's config, which checks them against the tools.
func (f *teamFlags) applyTo(config *serve.Config) error {
	config.HideForbidden = f.hideForbidden
	if err := f.applyIssuer(config); err != nil {
		return err
	}
	config.BoundClaims = map[string]string{}
	for _, pair := range f.boundClaims {
		argument, claim, _ := strings.Cut(pair, "=")
		if argument == "" || claim == "" || config.BoundClaims[argument] != "" {
			return usagef("--bind-claim takes ARGUMENT=CLAIM, once for each argument")
		}
		config.BoundClaims[argument] = claim
	}
	for _, value := range f.callerCredentials {
		parts := strings.Split(value, "=")
		if len(parts) == 2 {
			parts = slices.Insert(parts, 0, "")
		}
		if len(parts) != 3 {
			return usagef("--caller-credential takes SCHEME=HEADER, or with several sources CATALOG=SCHEME=HEADER")
		}
		credential := serve.CallerCredential{Catalog: parts[0], Scheme: parts[1], Header: parts[2]}
		config.CallerCredentials = append(config.CallerCredentials, credential)
	}
	return nil
}

func (f *teamFlags) applyIssuer(config *serve.Config) error {
	switch {
	case (f.issuer.URL == "") != (f.issuer.Audience == ""):
		return usagef("--oidc-issuer and --oidc-audience go together; give both")
	case f.issuer.URL == "" && f.boundClaims != nil:
		return usagef("--bind-claim reads the tokens of --oidc-issuer; add that flag")
	case f.issuer.URL == "":
		return nil
	}
	if err := oidcauth.Protect(config, f.issuer); err != nil {
		return usagef("--oidc-issuer: %v", err)
	}
	return nil
}

// warnOfGaps names what an operator would believe to be in force, and is not.
func (a *app) warnOfGaps(config *serve.Config, tools []*model.Tool) {
	if config.Issuer != "" && os.Getenv("TOOLC_TOKEN") != "" {
		fmt.Fprintln(a.stderr, "warning: TOOLC_TOKEN lets nobody in, because --oidc-issuer takes its place")
	}
	for argument := range config.BoundClaims {
		var open []string
		for _, tool := range tools {
			if tool.Input.Get("properties").Has(argument) {
				open = append(open, tool.Name)
			}
		}
		if open != nil {
			const format = "warning: callers can still set %s in %s; to bind it in every tool, " +
				"list it under \"*\" in toolc.yaml\n"
			fmt.Fprintf(a.stderr, format, diag.Printable(argument), phrase.List(open, 5))
		}
	}
}
