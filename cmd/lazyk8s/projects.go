package main

import "github.com/spf13/cobra"

// addStacksFlag adds --stack to a command that runs several stacks, and returns the names that it sets.
func addStacksFlag(cmd *cobra.Command) *[]string {
	stacks := cmd.Flags().StringArrayP("stack", "s", nil, "run the stack of Pulumi.`NAME`.yaml; may be repeated (default dev, or with ./... every stack)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("stack", completeStacks)) // it fails only for a flag that does not exist
	return stacks
}
