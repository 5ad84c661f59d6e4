"""The crash report. The kernel says why (its facts); GDB says where (examine.py); refine.py joins
the two into a Crash, which text.py draws and outcome.py writes as JSON."""
