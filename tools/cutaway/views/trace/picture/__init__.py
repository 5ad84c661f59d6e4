"""Draws steps as SVG. The page and the slide both show these drawings, and have no others."""
