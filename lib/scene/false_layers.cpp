#include "scene/false_layers.hpp"

#include "layers/layer.hpp"
#include "params/document.hpp"

namespace seedreel {
namespace {

/// Null unless the table has that key, with a value of that type.
template <class T> T* member_of(Value& table, std::string_view key) {
    return table.find(key) != nullptr ? table[key].as<T>() : nullptr;
}

/// Removes the dotted keys with a prefix from a table of them. Returns whether that has emptied it.
bool empties(Value::Table* members, const std::string& prefix) {
    if (members == nullptr || members->empty()) {
        return false;
    }
    const std::vector<Edit> edits = read_edits(*members);
    members->clear();
    for (const Edit& edit : edits) {
        if (!edit.key.starts_with(prefix)) {
            members->push_back({edit.key, edit.value, edit.value.where()});
        }
    }
    return members->empty();
}

void remove_mentions(Value& root, const std::string& name) {
    const std::string prefix = layer_prefix(name);
    if (auto* keyframes = member_of<Value::List>(root, "keyframes")) {
        Value::List kept;
        for (Value& table : *keyframes) {
            if (!empties(member_of<Value::Table>(table, "set"), prefix)) {
                kept.push_back(std::move(table));
            }
        }
        *keyframes = std::move(kept);
    }
    if (auto* reactions = member_of<Value::List>(root, "react")) {
        std::erase_if(*reactions, [&prefix](const Value& table) {
            return table.find("key") != nullptr && to_toml(*table.find("key")).starts_with('"' + prefix);
        });
    }
    empties(member_of<Value::Table>(root, "columns"), prefix);
    for (const char* key : {"avoid", "fill"}) {
        if (root.find("pipes") != nullptr && root["pipes"].find(key) != nullptr) {
            Value& names = root["pipes"][key];
            const auto is_named = [&name](const Value& own) { return to_toml(own) == to_toml(name); };
            if (auto* list = names.as<Value::List>()) {
                std::erase_if(*list, is_named);
            } else if (is_named(names)) {
                root["pipes"].erase(key);
            }
        }
    }
}

} // namespace

void remove_false_layers(Value& root) {
    const auto* layers = member_of<Value::Table>(root, "layers");
    for (const Member& layer : layers != nullptr ? *layers : Value::Table()) {
        // A flag gives its value as text.
        if (replaced(lowered(to_toml(layer.value)), "\"", "") == "false") {
            root["layers"].erase(layer.key);
            remove_mentions(root, layer.key);
        }
    }
}

} // namespace seedreel
