#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace clew {

/// The position that an id stands for. Ids are enums so that two kinds cannot be mixed up.
template <class Id>
requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::size_t index_of(Id id) { return static_cast<std::size_t>(id); }

/// The ids from 0 up to a count, for range-for.
template <class Id>
class IdRange {
 public:
  struct Iterator {
    std::size_t index;
    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit IdRange(std::size_t count) : count_(count) {}
  [[nodiscard]] Iterator begin() const { return {0}; }
  [[nodiscard]] Iterator end() const { return {count_}; }

 private:
  std::size_t count_;
};

/// A vector that only one kind of id can index.
template <class Id, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;

  decltype(auto) operator[](Id id) { return Base::operator[](index_of(id)); }
  decltype(auto) operator[](Id id) const { return Base::operator[](index_of(id)); }

  Id add(T item) {
    Base::push_back(std::move(item));
    return static_cast<Id>(Base::size() - 1);
  }
  [[nodiscard]] IdRange<Id> ids() const { return IdRange<Id>(Base::size()); }
};

}  // namespace clew
