package rules

// engineErrors are in the order in which the engine checks them.
var engineErrors = []*Rule{
	boundAgentResolution, removedSpawnerHint, unresolvedOperatorRef, unresolvedMetaRef, unresolvedAuditAgent,
	duplicateAgentName, invalidAgentSpec, invalidMaxConcurrency, workerBindingMissing, verdictChannelMismatch,
	verdictValueNotInContract, verdictValueUnhandled, unresolvedAgentRef, stepNamingCollision, invalidProjectionPlacement,
}

var engineAdvice = []*Rule{
	flowNodeRenamed, verdictContractNeverRead,
}

var nameRules = []*Rule{stepNamingAmbiguous}

var lostSettings = []*Rule{unusedIgnore}
