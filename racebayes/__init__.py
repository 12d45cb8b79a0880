"""Honest odds for runners: when will I win my age group, and when will a record fall?"""

__version__ = "0.1.0"
