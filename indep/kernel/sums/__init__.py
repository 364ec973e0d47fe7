"""Equations as identities between sums of products of tables, and ways to restate one."""
