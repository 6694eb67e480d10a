package cli

import (
	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a tool list against the tools.tool-list@1 contract",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			data, err := a.readFile(args[0], document.DefaultMaxBytes)
			if err != nil {
				return err
			}
			faults := contract.CheckFile(data)
			verdict := tree.NewObject().Add("valid", tree.NewBool(len(faults) == 0))
			if len(faults) > 0 {
				return a.printNegative(verdict.Add("errors", tree.MustFrom(faults)).Pretty())
			}
			return a.print(verdict.Add("errors", tree.NewArray()).Pretty())
		},
	}
}
