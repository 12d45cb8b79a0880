"""The field model: form, turnout and strangers, learned from results and simulated on."""
