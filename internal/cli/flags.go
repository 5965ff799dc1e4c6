package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
)

// sharedFlags are those of every command that compiles a Blueprint.
type sharedFlags struct {
	settings             config.Flags
	initCtx, stdinName   string
	allowEnv             []string
	workDir, projectRoot *string
	strict               bool
}

// addSharedFlags makes cmd a command that compiles.
func (a *app) addSharedFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	a.addEngineFlag(cmd)
	flags.StringArrayVarP(&a.settings.Includes, "include", "I", nil, "also look in `DIR` for referenced files and Lua modules")
	for level, usage := range map[blueprint.Level]string{
		blueprint.Allow: "silence `RULE`", blueprint.Warn: "make `RULE` a warning", blueprint.Deny: "make `RULE` an error",
	} {
		flags.Func(string(level), usage+" (or category:<c>, or all)", func(keys string) error { return a.setLevel(keys, level) })
		completeWith(cmd, string(level), rules.LintKeys)
	}
	flags.BoolVar(&a.strict, "strict", false, "exit 1 on warnings too")
	flags.BoolVar(&a.settings.Pedantic, "pedantic", false, "also report what is usually a slip but can be meant")
	flags.StringVar(&a.initCtx, "init-ctx", "", "a JSON or YAML `FILE` with the ctx that the launch passes")
	optionalFlag(cmd, &a.workDir, "work-dir", "the launch's work_dir, a `DIR`")
	optionalFlag(cmd, &a.projectRoot, "project-root", "the launch's project_root, a `DIR`")
	flags.StringSliceVar(&a.allowEnv, "allow-env", nil, "let Lua scripts read the environment variable `NAME`")
	flags.StringVar(&a.stdinName, "stdin-filename", "", "read standard input as the file at `PATH`")
	flags.StringVar(&a.settings.Config, "config", "", "use this `FILE` and not the nearest bpc.yaml")
	flags.BoolVar(&a.settings.NoConfig, "no-config", false, "use no bpc.yaml")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error { return a.prepare(args) }
	acceptStdinName(cmd)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"json", "yaml", "yml", "lua"}, cobra.ShellCompDirectiveFilterFileExt)
}

// acceptStdinName lets --stdin-filename stand for the one FILE of a command.
func acceptStdinName(cmd *cobra.Command) {
	if !strings.HasSuffix(cmd.Use, " FILE") {
		return
	}
	validate, run := cmd.Args, cmd.RunE
	complete := func(args []string) []string {
		if len(args) == 0 && cmd.Flags().Changed("stdin-filename") {
			return []string{stdin}
		}
		return args
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error { return validate(cmd, complete(args)) }
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd, complete(args)) }
}

func (a *app) addEngineFlag(cmd *cobra.Command) {
	cmd.Flags().Func("engine", "the `VERSION` of mlua-swarm, such as 0.26 (default the newest)", func(version string) error {
		engine, err := blueprint.ParseEngine(version)
		a.settings.Engine = &engine
		return err
	})
	completeWith(cmd, "engine", func() []string {
		releases := []string{"0.26"}
		for _, feature := range blueprint.Features() {
			releases = append(releases, feature.Since().String())
		}
		return slices.Compact(releases)
	})
}

func (a *app) setLevel(keys string, level blueprint.Level) error {
	if a.settings.Levels == nil {
		a.settings.Levels = compiler.Levels{}
	}
	for key := range strings.SplitSeq(keys, ",") {
		key = strings.TrimSpace(key)
		if !rules.KnownLintKey(key) {
			return noSuchRule(key, rules.LintKeys())
		}
		a.settings.Levels[key] = level
	}
	return nil
}

func noSuchRule(name string, known []string) error {
	if meant, ok := near.Suggest(name, known); ok {
		return fmt.Errorf("no rule is named %q; did you mean %q?", name, meant)
	}
	return fmt.Errorf("no rule is named %q; 'bpc explain' lists them", name)
}

// optionalFlag adds a flag for which absent and empty differ.
func optionalFlag(cmd *cobra.Command, value **string, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		*value = &text
		return nil
	})
}

// addFormatFlag adds --format, whose first choice is the default.
func addFormatFlag(cmd *cobra.Command, value *string, choices ...string) {
	choiceFlag(cmd, cmd.Flags(), value, "format", "the output's `FORMAT`", choices...)
}

func choiceFlag(cmd *cobra.Command, flags *pflag.FlagSet, value *string, name, usage string, choices ...string) {
	*value = choices[0]
	list := strings.Join(choices, ", ")
	flags.Func(name, fmt.Sprintf("%s: %s (default %s)", usage, list, choices[0]), func(text string) error {
		if !slices.Contains(choices, text) {
			return errors.New("it must be one of " + list)
		}
		*value = text
		return nil
	})
	completeWith(cmd, name, func() []string { return choices })
}

func completeWith(cmd *cobra.Command, flag string, words func() []string) {
	// It fails only for a flag that the caller did not just add.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	})
}
