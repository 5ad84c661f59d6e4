"""Runs a program to its end: joins the machine, the model and the views."""
