package rules

import "sync"

// All returns every rule, in the order of the reference.
func All() []*Rule { return all }

var all = []*Rule{
	// The readers, the linker and the decoder raise these.
	syntaxError, unknownField, missingField, wrongType, invalidValue, invalidPath, unresolvedFileRef, outsideProject, invalidAgentMD,
	nestingTooDeep, needsNewerEngine, limitExceeded, fileEncoding, duplicateKey,

	// The engine's errors, in the order in which it checks them.
	boundAgentResolution, removedSpawnerHint, unresolvedOperatorRef, unresolvedMetaRef, unresolvedAuditAgent,
	duplicateAgentName, invalidAgentSpec, invalidMaxConcurrency, workerBindingMissing, verdictChannelMismatch,
	verdictValueNotInContract, verdictValueUnhandled, unresolvedAgentRef, stepNamingCollision, invalidProjectionPlacement,

	// The engine's advice.
	flowNodeRenamed, verdictContractNeverRead, agentMDSize, toolUnknownMCPRef, outputContractMissing, legacyWorkerBinding,
	strictBindingWithoutRunners, bindingRequirementsInfo, skipOnMissing, skipOnUnmatched, skipOnConflict,
	contextPolicyStripsRoots, projectionRootSeedMissing, unknownLintKind, nonSuppressibleLint,

	// Step names and output files.
	stepNamingAmbiguous, projectionNameUnsafe, dirTemplateUnknownPlaceholder, contextStepUnknown, auditStepUnknown, ctxRootOutput,

	// What is written and has no effect, or not the one meant.
	ignoredSetting, subprocessPlaceholderUnbound, shellInjection, promptSyntax, promptVariableUndefined, unusedAgent,
	unusedIgnore, agentMDOverride,

	// What the engine compiles, and cannot launch or dispatch.
	bindingTargetMissing, agentSourceSyntax, invalidBlockName, commandInOneString, missingScript, unknownFnID,

	// Text and answers that are lost.
	textCutByComment, verdictIgnored, haltFallsThrough, fixDiscarded, unreadAnswer, inputNeverPassed, verdictNotInPrompt,

	// What only the whole project shows.
	duplicateBlueprintID,

	// Data flow.
	readBeforeWrite, maybeUnsetRead, laneWriteEscapes, tryWriteRolledBack, misspeltRead, missingInput, impossibleRead,
	typeMismatch, writeTargetNotPath, pathAsLiteral, constantCondition, loopNeverProgresses, fanoutItemUnused, verdictWithoutContract,
	analysisIncomplete,

	// Declared launches and answers.
	invalidSchema, undeclaredInput, launchMismatch, unusedInput, launchUndeclared,

	// The Lua reader raises these while it runs a script.
	luaError, dslUnknownKey, dslNilHole, dslLuaOperator, dslExprInLiteral, dslHaltWithoutGate, dslGateOnFanout, dslDuplicateName,

	// The reader of test files raises these.
	testStepUnknown, testPathMisspelt,
}

var byName = sync.OnceValue(func() map[string]*Rule {
	rules := map[string]*Rule{}
	for _, r := range All() {
		rules[r.Name] = r
	}
	return rules
})

// Named returns the rule of that name, or nil.
func Named(name string) *Rule { return byName()[name] }
