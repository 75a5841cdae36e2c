//! The proxy that the environment names for an address.

use std::fmt;

use ureq::{Proxy, ProxyProtocol, http::Uri};

use crate::environment::variable;

/// A proxy, and the variable that named it.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub proxy: Proxy,
    variable: String,
}

/// Without its user and password, since this goes into messages.
impl fmt::Display for Chosen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the proxy {}:{} that {} names", self.proxy.host(), self.proxy.port(), self.variable)
    }
}

/// A variable's name as it is set, in lower case or else in upper, and its value.
fn in_either_case(name: &str) -> Option<(String, String)> {
    [name.into(), name.to_uppercase()].into_iter().find_map(|name: String| variable(&name).map(|value| (name, value)))
}

/// The proxy for the scheme of `url`, or else `all_proxy`; and none for a host that `no_proxy` lists.
pub(crate) fn proxy_for(url: &str) -> Result<Option<Chosen>, String> {
    let uri: Uri = url.parse().map_err(|_| format!("{url} is not an address; correct HF_ENDPOINT"))?;
    let own = in_either_case(&format!("{}_proxy", uri.scheme_str().unwrap_or("https")));
    let Some((variable, address)) = own.or_else(|| in_either_case("all_proxy")) else { return Ok(None) };
    let invalid =
        |_| format!("{variable} is not a proxy's address; write it as http://HOST:PORT or socks5://HOST:PORT");
    let given = Proxy::new(address.trim()).map_err(invalid)?;
    // Where the hub is blocked its name often resolves wrongly too, so the proxy resolves it if it can.
    let resolves_here = given.protocol() == ProxyProtocol::Socks4;
    let mut proxy =
        Proxy::builder(given.protocol()).host(given.host()).port(given.port()).resolve_target(resolves_here);
    if let Some(user) = given.username() {
        proxy = proxy.username(user).password(given.password().unwrap_or_default());
    }
    let exempt = in_either_case("no_proxy").unwrap_or_default().1;
    for host in exempt.split(',').map(str::trim).filter(|host| !host.is_empty()) {
        proxy = proxy.no_proxy(host).no_proxy(&format!(".{host}"));
    }
    let proxy = proxy.build().map_err(invalid)?;
    Ok((!proxy.is_no_proxy(&uri)).then_some(Chosen { proxy, variable }))
}
