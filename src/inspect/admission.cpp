#include "admission.hpp"

#include "io/document/wording.hpp"

#include <algorithm>
#include <charconv>
#include <random>

namespace ontic::detail::inspection {

namespace {

constexpr std::size_t token_digits = 32;
constexpr std::size_t longest_path = 128;

bool made_of(std::string_view text, std::string_view characters) noexcept {
    return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

/// No site can make a browser take an address for one of its own names.
bool is_address(std::string_view host) noexcept {
    return made_of(host, "0123456789.") ||
           (host.starts_with('[') && host.ends_with(']') &&
            made_of(host.substr(1, host.size() - 2), "0123456789abcdefABCDEF:."));
}

/// Its time doesn't tell how much of a guess was right.
bool starts_with_secret(std::string_view text, std::string_view secret) noexcept {
    if (text.size() < secret.size()) return false;
    volatile int difference = 0;
    for (std::size_t i = 0; i != secret.size(); ++i)
        difference = difference | (text[i] ^ secret[i]);
    return difference == 0;
}

std::optional<Reply> check_body(const RequestHead& head) {
    if (head.encoded || head.lengths.size() != 1 || !made_of(head.lengths[0], "0123456789"))
        return Reply::refusal(411, "send a plain body, with one Content-Length");
    const std::string& digits = head.lengths[0];
    std::size_t length = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), length).ec != std::errc{} ||
        length > largest_body)
        return Reply::refusal(
            413, io::joined({"a request may have up to ", std::to_string(largest_body), " bytes"}));
    return std::nullopt;
}

} // namespace

Admission::Admission(const std::string& address, std::vector<std::string> hosts)
    : root_(token_digits + 2, '/'), hosts_(std::move(hosts)) {
    std::random_device source;
    for (std::size_t i = 0; i != token_digits; ++i)
        root_[i + 1] = "0123456789abcdef"[source() % 16];
    hosts_.insert(hosts_.end(), {"localhost", address});
}

/// The port doesn't count, since a tunnel may change it.
bool Admission::knows(std::string_view host) const {
    const std::size_t colon = host.rfind(':');
    if (colon != std::string_view::npos && made_of(host.substr(colon + 1), "0123456789"))
        host = host.substr(0, colon);
    return is_address(host) || std::ranges::any_of(hosts_, [&](std::string_view known) {
               return std::ranges::equal(known, host, {}, io::lower, io::lower);
           });
}

std::optional<Reply> Admission::refusal(const RequestHead& head) const {
    if (head.hosts.size() != 1 || !knows(head.hosts[0]))
        return Reply::refusal(403, "this Host is unknown; add it to InspectOptions::hosts");
    if (!head.origins.empty() &&
        (head.origins.size() != 1 || head.origins[0] != io::joined({"http://", head.hosts[0]})))
        return Reply::refusal(403, "only the inspector's own page may send requests");
    if (!starts_with_secret(head.path, root_))
        return Reply::refusal(403, "the token is wrong; open the URL that the game has printed");
    if (head.path.size() > longest_path) return Reply::refusal(404, "there is no such page");
    if (head.method == "POST") return check_body(head);
    if (head.method != "GET") return Reply::refusal(405, "use GET or POST");
    return std::nullopt;
}

} // namespace ontic::detail::inspection
