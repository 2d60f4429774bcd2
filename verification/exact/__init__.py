"""Exact solutions of elastodynamics. They share no code with Jiban."""
