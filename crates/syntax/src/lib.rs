//! Tags, k-best trees and head words.
