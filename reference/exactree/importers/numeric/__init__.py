"""Other programs' regression trees and boosters, as subjects for the audit."""
