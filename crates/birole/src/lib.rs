//! birole
