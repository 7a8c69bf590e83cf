"""Teaches Numba to run parts. All of its quirks live here, and nothing about dialogue does.

In compiled code a part is the address of its words, and a list is an address and a length. So
types do not depend on the domain, one compilation serves every study, and nothing is allocated or
reference-counted. Indexes are not checked: the same code, run as Python, checks them.
"""
