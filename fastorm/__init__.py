"""The ORM without its compiler, for the statements that each answer and each review runs.

Django takes about ten times as long to build a statement as the database takes to run it.
"""
