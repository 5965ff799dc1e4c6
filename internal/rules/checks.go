package rules

// engineErrors are in the order in which the engine checks them.
var engineErrors = []*Rule{
	boundAgentResolution, removedSpawnerHint, unresolvedOperatorRef, unresolvedMetaRef, unresolvedAuditAgent,
	duplicateAgentName, invalidAgentSpec, invalidMaxConcurrency, workerBindingMissing, verdictChannelMismatch,
	verdictValueNotInContract, verdictValueUnhandled, unresolvedAgentRef, stepNamingCollision, invalidProjectionPlacement,
}

var engineAdvice = []*Rule{
	flowNodeRenamed, verdictContractNeverRead, agentMDSize, toolUnknownMCPRef, outputContractMissing, legacyWorkerBinding,
	strictBindingWithoutRunners, bindingRequirementsInfo, skipOnMissing, skipOnUnmatched, skipOnConflict,
	contextPolicyStripsRoots, projectionRootSeedMissing, unknownLintKind, nonSuppressibleLint,
}

var nameRules = []*Rule{
	stepNamingAmbiguous, projectionNameUnsafe, dirTemplateUnknownPlaceholder, contextStepUnknown, auditStepUnknown, ctxRootOutput,
}

var lostSettings = []*Rule{
	ignoredSetting, subprocessPlaceholderUnbound, shellInjection, promptVariableUndefined, unusedAgent, unusedIgnore,
}
